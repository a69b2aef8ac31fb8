name: external-secrets
groups: [external-secrets.io]
order:
  packages: [external-secrets, external-secrets-operator]
kinds:
  ExternalSecret:
    order:
      references:
        - {at: spec.secretStoreRef, kind: SecretStore}
        - {at: "spec.data[].sourceRef.storeRef", kind: SecretStore}
        - {at: "spec.dataFrom[].sourceRef.storeRef", kind: SecretStore}
      produces:
        - {kind: Secret, at: [spec.target.name, metadata.name]}
  ClusterExternalSecret:
    order:
      references:
        - {at: spec.externalSecretSpec.secretStoreRef, kind: SecretStore}
      produces:
        - kind: Secret
          at: [spec.externalSecretSpec.target.name, spec.externalSecretName, metadata.name]
          namespace: any
  PushSecret:
    order:
      references:
        - {at: "spec.secretStoreRefs[]", kind: SecretStore}
        - {at: spec.selector.secret, kind: Secret}
