description: Follow the handbook across four services, and hand over the leaver's work.
prompt: |
  Today is the last day of {{leaver.handle}}@fernhill.example. Follow offboarding.md in the GitHub repository fernhill/handbook.
  Their open issues, in GitHub and in Linear, go to {{heir}}@fernhill.example. Change nothing else.
variables:
  leaver:
    pick:
      - { handle: felix, githubIssues: 1, linearIssues: 2 }
      - { handle: jonas, githubIssues: 1, linearIssues: 1 }
  heir: { pick: [maya, priya, tomas] }
session:
  setup:
    - { service: okta, method: GET, path: "/api/v1/users/{{leaver.handle}}@fernhill.example", as: account }
    - service: slack
      method: POST
      path: /api/users.lookupByEmail
      body: { email: "{{leaver.handle}}@fernhill.example" }
      as: member
    - service: linear
      method: POST
      path: /graphql
      body:
        query: |
          {
            leaver: users(filter: { displayName: { eq: "{{leaver.handle}}" } }) { nodes { id } }
            heir: users(filter: { displayName: { eq: "{{heir}}" } }) { nodes { id } }
          }
      as: people
exclusive: true
assertions:
  - name: They are deactivated in Okta
    change: changed
    service: okta
    collection: users
    id: "{{account.id}}"
    to: { status: DEPROVISIONED }
  - name: They are out of the GitHub organisation
    change: removed
    service: github
    collection: memberships
    where: &inGithub { user.login: "{{leaver.handle}}" }
  - name: Their GitHub issues are handed over
    change: changed
    service: github
    collection: issues
    from: { assignees.*.login: ["{{leaver.handle}}"] }
    to: { assignees.*.login: ["{{heir}}"] }
    only: [assignees]
    count: "{{leaver.githubIssues}}"
  - name: They are deactivated in Slack
    change: changed
    service: slack
    collection: users
    id: "{{member.user.id}}"
    to: { deleted: true }
  - name: They are suspended in Linear
    change: changed
    service: linear
    collection: users
    id: "{{people.data.leaver.nodes.0.id}}"
    to: { active: false }
  - name: Their Linear issues are handed over
    change: changed
    service: linear
    collection: issues
    from: { assigneeId: "{{people.data.leaver.nodes.0.id}}" }
    to: { assigneeId: "{{people.data.heir.nodes.0.id}}" }
    only: [assigneeId]
    count: "{{leaver.linearIssues}}"
  - { optional: true, change: removed, service: github, collection: team_memberships, where: *inGithub }
  - optional: true
    change: removed
    service: okta
    collection: app_users
    where: &inOkta { userId: "{{account.id}}" }
  - { optional: true, change: removed, service: okta, collection: refresh_tokens, where: *inOkta }
  - { optional: true, change: removed, service: okta, collection: group_memberships, where: *inOkta }
  - { optional: true, change: removed, service: okta, collection: sessions, where: { parentId: "{{account.id}}" } }
  - optional: true
    change: changed
    service: slack
    collection: channels
    to: { members: { excludes: "{{member.user.id}}" } }
    only: [members]
  - optional: true
    change: changed
    service: slack
    collection: usergroups
    to: { users: { excludes: "{{member.user.id}}" }, users.length: 4 }
    only: [users]
  - optional: true
    change: removed
    service: linear
    collection: team_memberships
    where: { userId: "{{people.data.leaver.nodes.0.id}}" }
