name: Crossplane
groups: ["*.crossplane.io", "*.upbound.io"]
kinds:
  # Its status only counts its users.
  ProviderConfig: &statusless {health: {statusless: true}}
  ClusterProviderConfig: *statusless
  Composition: *statusless
  DeploymentRuntimeConfig: *statusless
  EnvironmentConfig: *statusless
