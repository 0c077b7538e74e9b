terraform {
  source = "${get_parent_terragrunt_dir()}/../modules//queue"

  before_hook "announce" {
    commands = ["init", "plan", "apply"]
    execute  = ["touch", "${get_env("HOOK_FOLDER", ".")}/ran"]
  }
}

locals {
  env = basename(dirname(get_terragrunt_dir()))
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOF
    provider "aws" {
      region = "${local.env == "prod" ? "eu-west-1" : "us-east-1"}"
    }
  EOF
}

dependency "topic" {
  config_path  = "${get_terragrunt_dir()}/../topic"
  mock_outputs = { name = "mock" }
}

inputs = {
  tags = {
    Environment = local.env
    Topic       = "${local.env}:${upper(dependency.topic.outputs.name)}"
  }
}
