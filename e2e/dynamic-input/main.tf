terraform {
  required_providers {
    cloud = { source = "example.com/acme/cloud" }
  }
}

variable "name" { type = string }
variable "max_age" {
  type    = number
  default = 3600
}

resource "cloud_pipeline" "release" {
  name = var.name

  stage {
    name = "source"
    action {
      name     = "checkout"
      provider = "GitHub"
      configuration {
        repo        = "acme/shop"
        oauth_token = "gho_example_token"
      }
    }
  }

  stage {
    name = "build"
    action {
      name     = "compile"
      provider = "CodeBuild"
      configuration {
        project = "shop"
        variable {
          name  = "MODE"
          value = "release"
        }
      }
    }
  }
}

resource "cloud_iam_policy" "deploy" {
  name = var.name
  policy = {
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = "secretsmanager:GetSecretValue", Resource = cloud_pipeline.release.id },
      {
        Effect    = "Deny"
        Action    = tolist(["s3:DeleteBucket", "s3:DeleteObject"])
        Resource  = ["*"]
        Condition = { NumericGreaterThan = { "aws:MultiFactorAuthAge" = [var.max_age] } }
      },
    ]
  }
}

output "policy_arn" { value = cloud_iam_policy.deploy.id }
