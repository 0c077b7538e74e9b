name: passwords
runtime: nodejs
plugins:
  providers:
    - { name: vault, path: ./bin }
