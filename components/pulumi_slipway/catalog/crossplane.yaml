name: Crossplane
groups: ["*.crossplane.io", "*.upbound.io"]
kinds:
  # Its status only counts its users.
  ProviderConfig: &statusless {health: {statusless: true}}
  ClusterProviderConfig: *statusless
  Composition: *statusless
  DeploymentRuntimeConfig: *statusless
  EnvironmentConfig: *statusless
order:
  everyKind:
    produces:
      - {kind: Secret, at: [spec.writeConnectionSecretToRef.name], namespaceAt: spec.writeConnectionSecretToRef.namespace}
    references:
      # A managed resource that names no ProviderConfig uses the one called `default`.
      - {at: spec.providerConfigRef, default: default, kind: ProviderConfig, family: true, optional: true, needs: exists,
         when: {spec.forProvider: "*"}}
  kinds:
    Provider.pkg.crossplane.io:
      installs: {packageAt: spec.package, alwaysBringsKinds: true}
      references: &runtime
        - {at: spec.runtimeConfigRef, kind: DeploymentRuntimeConfig, namespace: cluster, optional: true}
    Function.pkg.crossplane.io:
      references: *runtime
    Configuration.pkg.crossplane.io:
      installs: {packageAt: spec.package, alwaysBringsKinds: true}
    CompositeResourceDefinition.apiextensions.crossplane.io:
      defines:
        - {kindAt: spec.names.kind, groupAt: spec.group}
        - {kindAt: spec.claimNames.kind, groupAt: spec.group}
      # A default Composition is written for the kind, so it comes later.
      ignore: [spec]
    Composition.apiextensions.crossplane.io:
      # It defines no CRD, but nothing of that kind is reconciled without it.
      defines:
        - {kindAt: spec.compositeTypeRef.kind}
      references:
        - {at: "spec.pipeline[].functionRef", kind: Function.pkg.crossplane.io, namespace: cluster}
      ignore: [spec]
