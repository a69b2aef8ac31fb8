apiVersion: noobaa.io/v1alpha1
kind: BucketClass
metadata:
  name: fast
  namespace: noobaa
spec:
  placementPolicy:
    tiers:
      - backingStores: [fast]
---
apiVersion: noobaa.io/v1alpha1
kind: BucketClass
metadata:
  name: bulk
  namespace: noobaa
spec:
  placementPolicy:
    tiers:
      - backingStores: [bulk]
