name: External Secrets Operator
groups: [external-secrets.io]
clusterScoped: [ClusterExternalSecret, ClusterSecretStore]
kinds:
  ExternalSecret:
    health:
      # The generation, a dash and a hash.
      generation: status.syncedResourceVersion
      parts: []
      produces:
        - {kind: Secret, name: "{spec.target.name|metadata.name}", unless: {spec.target.creationPolicy: None}}
order:
  packages: [external-secrets, external-secrets-operator]
  kinds:
    ExternalSecret:
      references:
        - {at: spec.secretStoreRef, kind: SecretStore}
        - {at: "spec.data[].sourceRef.storeRef", kind: SecretStore}
        - {at: "spec.dataFrom[].sourceRef.storeRef", kind: SecretStore}
      produces:
        - {kind: Secret, at: [spec.target.name, metadata.name]}
    ClusterExternalSecret:
      references:
        - {at: spec.externalSecretSpec.secretStoreRef, kind: SecretStore}
      produces:
        - kind: Secret
          at: [spec.externalSecretSpec.target.name, spec.externalSecretName, metadata.name]
          namespace: any
    PushSecret:
      references:
        - {at: "spec.secretStoreRefs[]", kind: SecretStore}
        - {at: spec.selector.secret, kind: Secret}
