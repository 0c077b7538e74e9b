variable "parts" { type = list(string) }

resource "random_id" "suffix" {
  byte_length = 2
  keepers     = { module = path.module, team = trimspace(file("${path.module}/team.txt")) }
}

output "text" { value = join("-", concat(var.parts, [random_id.suffix.hex])) }
