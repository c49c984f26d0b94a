openapi: 3.2.0
$self: https://shop.example/openapi.yaml
info: {title: Fields, version: "1"}
servers: [{url: "https://shop.example/v1"}]
paths:
  /old:
    servers: [{url: "https://shop.example/{version}", variables: {version: {default: v0}}}]
    get: {}
    put: {servers: [{url: /}]}
    post: {servers: [{url: "https://uploads.example"}]}
    delete: {servers: [{url: "/{tenant}"}]}
    trace: {}
    additionalOperations:
      COPY: {}
  /reserved/{key}:
    get:
      parameters:
        - {name: key, in: path, required: true, allowReserved: true, schema: {type: string}}
        - {name: q, in: query, allowReserved: true, schema: {type: string}}
        - {name: j, in: query, content: {application/json: {schema: {type: string}}}}
        - {name: odd, in: query, style: label, schema: {type: string}}
  /cookies:
    get:
      parameters:
        - {name: ids, in: cookie, required: true, explode: false, schema: {type: array}}
        - {name: raw, in: cookie, style: cookie, schema: {type: string}}
        - {name: X-Count, in: header, schema: {type: integer}}
  /search:
    get:
      parameters:
        - name: all
          in: querystring
          content:
            application/x-www-form-urlencoded:
              schema: {properties: {word: {type: string}}}
    query:
      requestBody:
        content:
          application/json: {$ref: "https://shop.example/openapi.yaml#/components/mediaTypes/Word"}
    post:
      parameters: [{name: all, in: querystring, content: {application/json: {}}}]
  /bodies:
    post:
      requestBody:
        content:
          application/jsonl: {itemSchema: {type: object}}
          image/*: {}
          multipart/mixed: {}
          application/x-www-form-urlencoded:
            schema: {properties: {meta: {type: object}}}
            encoding: {tags: {style: pipeDelimited}, url: {allowReserved: true}}
          multipart/form-data:
            encoding:
              meta: {contentType: application/vnd.shop+json, headers: {X-Part: {schema: {const: one}}}}
              tags: {explode: false}
              signed: {headers: {X-Signature: {required: true}}}
      responses:
        201: {description: Made, headers: {X-Made: {}}}
components:
  mediaTypes:
    Word: {schema: {required: [word]}}
