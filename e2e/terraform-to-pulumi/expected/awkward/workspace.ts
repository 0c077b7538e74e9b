import * as pulumi from "@pulumi/pulumi";

/** What `terraform.workspace` was. The migrated stack has it in its config, and a new stack uses its own name. */
export const terraformWorkspace = new pulumi.Config().get("terraform_workspace") ?? pulumi.getStack();
