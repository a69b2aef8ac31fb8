name: kubeblocks
groups: ["*.kubeblocks.io"]
order:
  packages: [kubeblocks]
kinds:
  Addon:
    group: extensions.kubeblocks.io
    order:
      references:
        - {at: "spec.helm.installValues.configMapRefs[]", kind: ConfigMap}
        - {at: "spec.helm.installValues.secretRefs[]", kind: Secret}
      produces:
        - {kind: ClusterDefinition.apps.kubeblocks.io, namespace: cluster}
  Cluster:
    group: apps.kubeblocks.io
    order:
      references:
        - {at: spec.clusterDef, kind: ClusterDefinition, optional: true}
        # This may be a prefix or a pattern rather than a name.
        - {at: "spec.componentSpecs[].componentDef", kind: ComponentDefinition, namespace: cluster, optional: true}
