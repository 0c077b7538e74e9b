variable "name" { type = string }

module "label" {
  source = "../label"
  parts  = [var.name]
}

output "name" { value = module.label.text }
