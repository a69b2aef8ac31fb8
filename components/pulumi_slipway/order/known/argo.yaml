name: argo
groups: [argoproj.io]
kinds:
  Application:
    order:
      installs: {packageAt: spec.source.chart}
      references:
        - {at: spec.project, kind: AppProject, namespace: nearest, optional: true}
      ignore: [spec.ignoreDifferences, spec.source, spec.sources]
  Rollout:
    order:
      references:
        - {at: "spec.strategy.canary.steps[].analysis.templates[].templateName", kind: AnalysisTemplate, optional: true}
        - {at: "spec.strategy.*.*.templates[].templateName", kind: AnalysisTemplate, optional: true}
