apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucketClaim
metadata:
  name: images
  namespace: shop
spec:
  generateBucketName: images
  storageClassName: fast-buckets
---
apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucketClaim
metadata:
  name: backups
  namespace: shop
spec:
  generateBucketName: backups
  storageClassName: bulk-buckets
