name: Kueue
groups: [kueue.x-k8s.io]
kinds:
  ClusterQueue: &queue
    health:
      checks:
        - {when: {"status.conditions[Active].reason": Stopped}, state: Degraded, condition: Active}
        # A queue has no start-up: it is inactive only while something that it names is.
        - {when: {"status.conditions[Active].status": "False"}, state: Unhealthy, condition: Active}
      parts: []
  LocalQueue: *queue
  AdmissionCheck:
    health: {parts: []}
  ResourceFlavor: &statusless {health: {statusless: true}}
  Cohort: *statusless
  MultiKueueConfig: *statusless
  ProvisioningRequestConfig: *statusless
  Topology: *statusless
  WorkloadPriorityClass: *statusless
