name: External Secrets Operator
groups: [external-secrets.io]
kinds:
  ExternalSecret:
    health:
      # The generation, a dash and a hash.
      generation: status.syncedResourceVersion
      parts: []
      produces:
        - {kind: Secret, name: "{spec.target.name|metadata.name}", unless: {spec.target.creationPolicy: None}}
