openapi: 3.0.3
info: {title: Shop, version: 1.10}
servers: [{url: /shop/v1}]
paths:
  /items:
    get:
      summary: List items
      parameters:
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: words, in: query, style: pipeDelimited, explode: false, schema: {type: array}}
        - {name: filter, in: query, style: deepObject, schema: {type: object}}
        - {name: page, in: query, required: "false", schema: {type: integer, minimum: 1}}
        - {name: X-Trace, in: header, schema: {type: string}}
    post:
      summary: Create an item
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Item"
                - {required: [size], properties: {size: {type: string, enum: [small, large]}}}
  /items/{id}:
    parameters: [{name: id, in: path, schema: {type: string}}]
    get: {summary: Get one item}
    delete: {summary: Delete an item}
    put:
      summary: Replace an item
      parameters: [{name: id, in: query, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Item"}}}}
  /items/{id}/notes:
    get: {summary: List the notes of an item}
    post:
      summary: Add a note
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object}}}}
  /items/{id}/photo:
    post:
      summary: Upload a photo
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {file: {type: string, format: binary}, caption: {type: string}}}
  /mail:
    put:
      summary: Set up mail
      requestBody: {content: {application/json: {schema: {$ref: "https://elsewhere.invalid/mail.json"}}}}
  /session/logout:
    get: {summary: Sign out}
components:
  schemas:
    Item:
      required: [name, created]
      properties:
        name: {type: string}
        created: {type: string, readOnly: true}
        pin: {type: string, format: password}
        parts: {type: array, items: {$ref: "#/components/schemas/Item"}}
