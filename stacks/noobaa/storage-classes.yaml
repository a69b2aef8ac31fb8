apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast-buckets
provisioner: noobaa.noobaa.io/obc
reclaimPolicy: Delete
parameters:
  bucketclass: fast
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: bulk-buckets
provisioner: noobaa.noobaa.io/obc
reclaimPolicy: Delete
parameters:
  bucketclass: bulk
