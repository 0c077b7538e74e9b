include "root" {
  path = find_in_parent_folders("root.hcl")
}

include "queue" {
  path = find_in_parent_folders("queue.hcl")
}
