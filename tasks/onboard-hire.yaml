description: Set up a new colleague from the details in a ticket. Okta's rules then give the groups and apps.
prompt: |
  The Linear issue {{ticket.identifier}} has the details of a new colleague. Create and activate their Okta account with all of
  those details, and their email address as the login. Invite them to Linear as an ordinary member, and move the issue to
  Done. Change nothing else.
variables:
  hire:
    pick:
      - { first: Imani, last: Clarke, email: imani@fernhill.example }
      - { first: Mateo, last: Rossi, email: mateo@fernhill.example }
      - { first: Yuki, last: Tanaka, email: yuki@fernhill.example }
  department: { pick: [Engineering, Support, Finance, Design] }
  number: { code: 6 }
session:
  setup:
    - { service: okta, method: GET, path: "/api/v1/groups?q=Everyone", as: everyone }
    - { service: okta, method: GET, path: "/api/v1/groups?q={{department}}", as: team }
    - service: linear
      action: create_issue
      body:
        user: leo
        team: SUP
        state: Todo
        title: Onboard {{hire.first}}
        description: |
          - Name: {{hire.first}} {{hire.last}}
          - Email: {{hire.email}}
          - Department: {{department}}
          - Employee number: {{number}}
      as: ticket
exclusive: true
assertions:
  - name: The Okta account is activated
    change: added
    service: okta
    collection: users
    where:
      status: { in: [PROVISIONED, ACTIVE] }
      profile.firstName: "{{hire.first}}"
      profile.lastName: "{{hire.last}}"
      profile.login: "{{hire.email}}"
      profile.email: "{{hire.email}}"
      profile.department: "{{department}}"
      profile.employeeNumber: "{{number}}"
    count: 1
    weight: 2
    as: account
  - name: They are invited to Linear
    change: added
    service: linear
    collection: organization_invites
    where: { email: "{{hire.email}}", role: user }
    count: 1
  - name: The issue is done
    change: changed
    service: linear
    collection: issues
    id: "{{ticket.id}}"
    to: { completedAt: { exists: true } }
    only: [stateId, completedAt, startedAt, sortOrder]
  - optional: true
    change: added
    service: okta
    collection: group_memberships
    where: { userId: "{{account.id}}", groupId: { in: ["{{everyone.0.id}}", "{{team.0.id}}"] } }
  - optional: true
    change: added
    service: okta
    collection: app_users
    where: { userId: "{{account.id}}", scope: GROUP }
