apiVersion: tutorial.example.com/v1
kind: WebApp
metadata:
  name: web
spec:
  image: nginx:1.28
  replicas: {eu: 6, us: 4}
  steps:
    - {replicas: 20%, approval: true}
