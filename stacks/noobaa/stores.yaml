apiVersion: noobaa.io/v1alpha1
kind: BackingStore
metadata:
  name: fast
  namespace: noobaa
spec:
  type: pv-pool
  pvPool:
    numVolumes: 1
    resources:
      requests: {storage: 16Gi}
---
apiVersion: noobaa.io/v1alpha1
kind: BackingStore
metadata:
  name: bulk
  namespace: noobaa
spec:
  type: pv-pool
  pvPool:
    numVolumes: 3
    resources:
      requests: {storage: 100Gi}
