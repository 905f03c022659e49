DATASET:
  - urn: &customers "urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)"
    tags: {tags: [{tag: {urn: "urn:li:tag:Confidential"}}]}
    schemaMetadata: {fields: [{fieldPath: id, isPartOfKey: true}, {fieldPath: REGION, description: By address.}]}
  - urn: "urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.ghosts,PROD)"
  - urn: "urn:li:dataset:(urn:li:dataPlatform:dbt,shop.public.orders,PROD)"
  - urn: &orders "urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)"
    properties: {name: orders, description: Ingested.}
    editableProperties: {description: Edited.}
    schemaMetadata:
      primaryKeys: [id]
      fields:
        - fieldPath: "[version=2.0].[type=string].status"
          description: Ingested.
          tags: {tags: [{tag: {urn: "urn:li:tag:4f1c", properties: {name: PII.Sensitive}}}]}
      foreignKeys:
        - {sourceFields: [{fieldPath: customer_id}], foreignDataset: {urn: *customers}, foreignFields: [{fieldPath: id}]}
        - null
    editableSchemaMetadata:
      editableSchemaFieldInfo:
        - fieldPath: status
          description: "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
          glossaryTerms:
            terms:
              - term: {hierarchicalName: 9d2e, properties: {name: Order status, description: "How far an order has come: open, then paid."}}
              - term: {hierarchicalName: Classification.Internal}
METRIC:
  - id: revenue
    info: {name: revenue, expression: {dialects: [{dialect: SNOWFLAKE, expression: "ZEROIFNULL(1)"}, &sum {dialect: ANSI_SQL, expression: SUM(amount)}]}}
    metricUpstreams: &upstream {datasetUpstreams: [{destination: {urn: *orders}}]}
  - {id: dialect, info: {name: dialect, expression: {dialects: [{dialect: DATABRICKS, expression: SUM(amount)}]}}, metricUpstreams: *upstream}
  - {id: logical, info: {name: logical, expression: {dialects: [*sum]}}, metricUpstreams: *upstream, semanticModel: {urn: model}}
  - {id: derived, info: {name: derived, expression: {dialects: [*sum]}}, metricRelationships: {derivedFrom: [{destination: {urn: other}}]}}
  - id: joined
    info: {name: joined, expression: {dialects: [*sum]}}
    metricUpstreams: {datasetUpstreams: [{destination: {urn: *orders}}, {destination: {urn: *customers}}]}
  - {id: blank}
