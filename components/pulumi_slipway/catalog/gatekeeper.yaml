name: Gatekeeper
groups: ["*.gatekeeper.sh"]
clusterScoped: [ConstraintTemplate]
order:
  packages: [gatekeeper, gatekeeper-operator, gatekeeper-controller-manager]
  kinds:
    ConstraintTemplate.templates.gatekeeper.sh:
      defines:
        - {kindAt: spec.crd.spec.names.kind, group: constraints.gatekeeper.sh}
