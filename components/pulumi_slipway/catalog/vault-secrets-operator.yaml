name: Vault Secrets Operator
groups: [secrets.hashicorp.com]
order:
  packages: [vault-secrets-operator]
  everyKind:
    references:
      - {at: spec.vaultAuthRef, kind: VaultAuth}
      - {at: spec.vaultConnectionRef, kind: VaultConnection}
    produces:
      - {kind: Secret, at: [spec.destination.name]}
    # The workloads to restart are the Secret's consumers.
    ignore: [spec.rolloutRestartTargets]
kinds: {}
