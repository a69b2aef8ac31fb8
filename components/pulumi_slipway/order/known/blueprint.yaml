name: blueprint
groups: [blueprint.mirantis.com, boundless.mirantis.com]
order:
  packages: [blueprint-operator, boundless-operator]
kinds:
  Addon:
    order:
      installs: {packageAt: spec.chart.name}
      references:
        - {at: "spec.chart.dependsOn[]", kind: Addon, optional: true}
