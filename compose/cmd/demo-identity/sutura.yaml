mode: multi-user
listen: 127.0.0.1:0
catalog: catalog.yaml
audit: audit.jsonl
auth:
  mode: direct
  issuer: ${DEMO_ISSUER}
  audience: sutura
  client_id: sutura
  client_secret: ${DEMO_CLIENT_SECRET}
sources:
  sales:
    kind: postgres
    url: ${DEMO_SALES}
    identity: {mode: impersonation, audience: sales}
