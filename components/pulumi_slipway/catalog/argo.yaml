name: Argo
groups: [argoproj.io]
clusterScoped: [ClusterAnalysisTemplate, ClusterWorkflowTemplate]
kinds:
  Rollout:
    health:
      checks:
        # With workloadRef the template is in a Deployment, whose generation is tracked apart.
        - when: {"metadata.annotations[rollout.argoproj.io/workload-generation]": "*"}
          unless:
            status.workloadObservedGeneration: "{metadata.annotations[rollout.argoproj.io/workload-generation]}"
          state: Progressing
          reason: StaleStatus
          message: its status is not of the current generation of the workload that it refers to
  Workflow:
    health:
      checks:
        - when: {status.phase: [Failed, Error]}
          state: Unhealthy
          final: true
          reason: "{status.phase}"
          message: "{status.message}"
      parts: []
  # It has no status before its first run, and conditions only for errors.
  CronWorkflow:
    health:
      statusless:
        unless:
          status.conditions[SpecError].status: "True"
          status.conditions[SubmissionError].status: "True"
      parts: []
  AppProject: &statusless {health: {statusless: true}}
  AnalysisTemplate: *statusless
  ClusterAnalysisTemplate: *statusless
  WorkflowTemplate: *statusless
  ClusterWorkflowTemplate: *statusless
order:
  kinds:
    Application:
      installs: {packageAt: spec.source.chart}
      references:
        - {at: spec.project, kind: AppProject, namespace: nearest, optional: true}
      ignore: [spec.ignoreDifferences, spec.source, spec.sources]
    Rollout:
      references:
        - {at: "spec.strategy.canary.steps[].analysis.templates[].templateName", kind: AnalysisTemplate, optional: true}
        - {at: "spec.strategy.*.*.templates[].templateName", kind: AnalysisTemplate, optional: true}
