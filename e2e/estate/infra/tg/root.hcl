locals {
  env = split("/", path_relative_to_include())[0]
}

remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket                 = "estate-state"
    key                    = "tg/${path_relative_to_include()}.tfstate"
    region                 = "us-east-1"
    use_path_style         = true
    skip_bucket_versioning = true
  }
}

inputs = {
  name = "orders-${local.env}"
}
