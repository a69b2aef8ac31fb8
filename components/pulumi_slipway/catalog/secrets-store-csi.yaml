name: Secrets Store CSI Driver
groups: [secrets-store.csi.x-k8s.io]
order:
  packages: [secrets-store-csi-driver]
  pods:
    - at: volumes[].csi.volumeAttributes.secretProviderClass
      kind: SecretProviderClass.secrets-store.csi.x-k8s.io
  kinds:
    SecretProviderClass:
      # Its Secrets appear only once a pod mounts it.
      awaited: false
      produces:
        - {kind: Secret, at: ["spec.secretObjects[].secretName"]}
