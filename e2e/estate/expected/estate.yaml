roots:
  apps:
    dir: live/apps
    stacks:
      dev: { backendConfig: [envs/dev.tfbackend], varFiles: [envs/dev.tfvars] }
      prod: { backendConfig: [envs/prod.tfbackend], varFiles: [envs/prod.tfvars] }
  network:
    dir: live/network
    stacks:
      # Guess: each file of variables has a workspace of its name.
      dev: { workspace: dev, varFiles: [dev.tfvars] }
      # Guess: each file of variables has a workspace of its name.
      prod: { workspace: prod, varFiles: [prod.tfvars] }
  queue:
    stacks:
      dev: { terragrunt: tg/dev/queue }
      prod: { terragrunt: tg/prod/queue }
  topic:
    stacks:
      dev: { terragrunt: tg/dev/topic }
      prod: { terragrunt: tg/prod/topic }
