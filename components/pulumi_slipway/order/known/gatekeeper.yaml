name: gatekeeper
groups: ["*.gatekeeper.sh"]
order:
  packages: [gatekeeper, gatekeeper-operator, gatekeeper-controller-manager]
kinds:
  ConstraintTemplate:
    group: templates.gatekeeper.sh
    order:
      defines:
        - {kindAt: spec.crd.spec.names.kind, group: constraints.gatekeeper.sh}
