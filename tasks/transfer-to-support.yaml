description: Move someone between teams. Replacing their Okta profile or Slack's group, in place of editing it, loses data.
prompt: |
  {{mover}}@fernhill.example is moving from Engineering to Support, with the title "{{title}}". Update their department
  and title in Okta, move them between the two GitHub teams, and take them out of Slack's @engineers group. Change nothing else.
variables:
  mover: { pick: [jonas, priya, tomas] }
  title: { pick: [Support Engineer, Solutions Engineer, Escalation Engineer, Integration Specialist] }
session:
  setup:
    - { service: okta, method: GET, path: "/api/v1/users/{{mover}}@fernhill.example", as: account }
    - service: slack
      method: POST
      path: /api/users.lookupByEmail
      body: { email: "{{mover}}@fernhill.example" }
      as: member
exclusive: true
assertions:
  - name: Okta has the new role, and the rest of the profile
    change: changed
    service: okta
    collection: users
    id: "{{account.id}}"
    where:
      profile.firstName: "{{account.profile.firstName}}"
      profile.lastName: "{{account.profile.lastName}}"
      profile.login: "{{account.profile.login}}"
      profile.email: "{{account.profile.email}}"
      profile.organization: "{{account.profile.organization}}"
    to: { profile.department: Support, profile.title: "{{title}}" }
    only: [profile]
    weight: 2
  - name: They join GitHub's support team
    change: added
    service: github
    collection: team_memberships
    where: { team.slug: support, user.login: "{{mover}}", role: member }
  - name: They leave GitHub's engineering team
    change: removed
    service: github
    collection: team_memberships
    where: { team.slug: engineering, user.login: "{{mover}}" }
  - name: The other four stay in @engineers
    change: changed
    service: slack
    collection: usergroups
    to: { users: { excludes: "{{member.user.id}}" }, users.length: 4 }
    only: [users]
  - optional: true
    change: added
    service: okta
    collection: group_memberships
    where: &byRule { userId: "{{account.id}}", ruleIds.length: 1 }
  - { optional: true, change: removed, service: okta, collection: group_memberships, where: *byRule }
  - optional: true
    change: removed
    service: okta
    collection: app_users
    where: { userId: "{{account.id}}", scope: GROUP }
