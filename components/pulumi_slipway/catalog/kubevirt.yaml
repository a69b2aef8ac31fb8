name: KubeVirt
groups: [kubevirt.io]
kinds:
  KubeVirt:
    timeout: 20m
    health:
      operatorVersion: "{status.operatorVersion}"
