import { writeFileSync } from "node:fs";
import { join } from "node:path";

// Pulumi's prebuilt plugins come from no package registry, and only they print a mapping. Their npm packages can be
// had, so these mappings are written out, and the compiler judges the program by the packages' own types.

const AWS = {
  cloudwatch_log_group: "cloudwatch/LogGroup",
  dynamodb_table: ["dynamodb/Table", { global_secondary_index: { name: "globalSecondaryIndexes" } }],
  iam_policy: "iam/Policy",
  iam_role: "iam/Role",
  iam_role_policy_attachment: "iam/RolePolicyAttachment",
  internet_gateway: "ec2/InternetGateway",
  key_pair: "ec2/KeyPair",
  lambda_function: [
    "lambda/Function",
    { function_name: { name: "name" }, filename: { name: "code", asset: { Kind: 2, Format: 3 } } },
  ],
  route53_record: ["route53/Record", { alias: { name: "aliases", maxItemsOne: false } }],
  route_table: "ec2/RouteTable",
  route_table_association: "ec2/RouteTableAssociation",
  s3_bucket: "s3/Bucket",
  s3_bucket_public_access_block: "s3/BucketPublicAccessBlock",
  s3_bucket_versioning: "s3/BucketVersioning",
  s3_object: "s3/BucketObjectv2",
  secretsmanager_secret: "secretsmanager/Secret",
  secretsmanager_secret_version: "secretsmanager/SecretVersion",
  security_group: ["ec2/SecurityGroup", { ingress: { name: "ingress" }, egress: { name: "egress" } }],
  sns_topic: "sns/Topic",
  sns_topic_subscription: ["sns/TopicSubscription", { topic_arn: { name: "topic" } }],
  ssm_parameter: "ssm/Parameter",
  subnet: "ec2/Subnet",
  vpc: "ec2/Vpc",
};
const AWS_DATA = {
  availability_zones: "index/getAvailabilityZones",
  caller_identity: "index/getCallerIdentity",
  iam_policy_document: "iam/getPolicyDocument",
};

function mapping(name, version, resources, dataSources = {}) {
  const entries = (types) =>
    Object.entries(types).map(([type, entry]) => {
      const [path, fields] = [entry].flat();
      return [`${name}_${type}`, { tok: `${name}:${path}:${path.split("/")[1]}`, fields }];
    });
  const [own, data] = [resources, dataSources].map((types) => Object.fromEntries(entries(types)));
  return JSON.stringify({ name, version, resources: own, dataSources: data });
}

// Those for which the bridge's rules alone give a wrong name or shape.
export const MORE = `
resource "random_string" "suffix" { length = 6 }
resource "random_integer" "port" {
  min = 1024
  max = 2048
}
resource "aws_lambda_function" "resize" {
  function_name = "resize-\${random_string.suffix.result}"
  filename      = "resize.zip"
  role          = "arn:aws:iam::000000000000:role/resize"
  memory_size   = 256
  environment { variables = { Port = "80" } }
}
resource "aws_sns_topic_subscription" "resize" {
  topic_arn = "arn:aws:sns:us-east-1:000000000000:uploads"
  protocol  = "lambda"
  endpoint  = aws_lambda_function.resize.arn
}
resource "aws_dynamodb_table" "sizes" {
  name = aws_lambda_function.resize.function_name
  global_secondary_index {
    name            = "by-size"
    hash_key        = "size"
    projection_type = "ALL"
  }
}
resource "aws_route53_record" "www" {
  zone_id = "Z1"
  name    = "www"
  type    = "A"
  alias {
    name                   = "cdn.example"
    zone_id                = "Z2"
    evaluate_target_health = false
  }
}
output "variables" { value = aws_lambda_function.resize.environment[0].variables }
`;

/** Writes the mappings into a folder, and gives their flags. */
export function mappingFlags(dir) {
  const random = { integer: "index/RandomInteger", password: "index/RandomPassword", string: "index/RandomString" };
  return Object.entries({
    aws: mapping("aws", "7.31.0", AWS, AWS_DATA),
    random: mapping("random", "4.18.0", random),
    tls: mapping("tls", "5.2.0", { private_key: "index/PrivateKey" }),
  }).flatMap(([name, text]) => {
    writeFileSync(join(dir, `${name}.json`), text);
    return ["--mapping", join(dir, `${name}.json`)];
  });
}
