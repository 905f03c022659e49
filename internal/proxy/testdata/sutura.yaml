mode: multi-user
listen: 127.0.0.1:0
listen_oauth: 127.0.0.1:0
catalog: catalog.yaml
audit: audit.jsonl
auth:
  mode: direct
  issuer: ISSUER
  audience: sutura
  client_id: sutura
  client_secret: ${CLIENT_SECRET}
sources:
  sales:
    kind: postgres
    url: SERVER/sales
    max_connections: 5
    identity: {mode: impersonation, audience: sales}
  crm:
    kind: postgres
    url: SERVER/crm
    max_connections: 5
    identity: {mode: impersonation, audience: crm}
