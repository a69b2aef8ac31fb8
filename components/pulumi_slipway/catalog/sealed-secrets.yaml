name: Sealed Secrets
groups: [bitnami.com]
kinds:
  SealedSecret:
    health:
      parts: []
      produces:
        - {kind: Secret, name: "{metadata.name}"}
