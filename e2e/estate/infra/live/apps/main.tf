terraform {
  backend "s3" {
    bucket         = "estate-state"
    region         = "us-east-1"
    use_path_style = true
  }
}

variable "env" { type = string }

data "terraform_remote_state" "network" {
  backend   = "s3"
  workspace = var.env
  config    = { bucket = "estate-state", key = "network.tfstate", region = "us-east-1", use_path_style = true }
}

locals {
  network = data.terraform_remote_state.network.outputs
}

resource "random_pet" "app" {}

module "label" {
  source = "../../modules/label"
  parts  = [random_pet.app.id, local.network.name]
}

resource "terraform_data" "server" {
  for_each = local.network.zones
  input    = { label = module.label.text, key = sensitive(local.network.key) }
}

output "servers" { value = keys(terraform_data.server) }
