terraform {
  required_providers {
    store = { source = "example.com/acme/store" }
  }
}

variable "name" { type = string }

data "store_entry" "database" {
  name = var.name
}

output "next_port" { value = nonsensitive(data.store_entry.database.data.port + 1) }
output "next_serial" { value = nonsensitive(tostring(data.store_entry.database.data.serial + 1)) }
output "scheme" { value = nonsensitive(data.store_entry.database.data.tls ? "https" : "http") }
output "version" { value = data.store_entry.database.version_id }

output "document" {
  value     = data.store_entry.database.data
  sensitive = true
}
