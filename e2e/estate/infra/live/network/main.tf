terraform {
  backend "s3" {
    bucket         = "estate-state"
    key            = "network.tfstate"
    region         = "us-east-1"
    use_path_style = true
  }
}

variable "zones" { type = set(string) }

module "label" {
  source = "../../modules/label"
  parts  = ["net", terraform.workspace]
}

resource "random_password" "key" { length = 24 }

output "name" { value = module.label.text }
output "zones" { value = var.zones }
output "key" {
  value     = random_password.key.result
  sensitive = true
}
