name: sealed-secrets
groups: [bitnami.com]
order:
  packages: [sealed-secrets, sealed-secrets-controller]
kinds:
  SealedSecret:
    order:
      produces:
        - {kind: Secret}
      ignore: [spec]
