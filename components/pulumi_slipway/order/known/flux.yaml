name: flux
groups: ["*.toolkit.fluxcd.io"]
order:
  packages: [flux, flux2]
kinds:
  HelmRelease:
    group: helm.toolkit.fluxcd.io
    order:
      installs: {packageAt: spec.chart.spec.chart}
      references:
        - {at: "spec.dependsOn[]", kind: HelmRelease}
        - {at: spec.chart.spec.sourceRef, kind: HelmRepository.source.toolkit.fluxcd.io}
        - {at: spec.chartRef, kind: OCIRepository.source.toolkit.fluxcd.io}
        - {at: "spec.valuesFrom[]", kind: ConfigMap}
  Kustomization:
    group: kustomize.toolkit.fluxcd.io
    order:
      references:
        - {at: "spec.dependsOn[]", kind: Kustomization}
        - {at: spec.sourceRef, kind: GitRepository.source.toolkit.fluxcd.io}
        - {at: "spec.postBuild.substituteFrom[]", kind: ConfigMap}
      # These name what it applies.
      ignore: [spec.healthChecks, spec.patches]
