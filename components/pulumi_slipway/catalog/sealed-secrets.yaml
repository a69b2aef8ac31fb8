name: Sealed Secrets
groups: [bitnami.com]
kinds:
  SealedSecret:
    health:
      parts: []
      produces:
        - {kind: Secret, name: "{metadata.name}"}
order:
  packages: [sealed-secrets, sealed-secrets-controller]
  kinds:
    SealedSecret:
      produces:
        - {kind: Secret}
      ignore: [spec]
