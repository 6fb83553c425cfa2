param name string
param location string
param busId string
param alertEmail string
param appId string

var roles = loadJsonContent('roles.json')

resource logs 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {
  name: '${name}-logs'
  location: location
  properties: {
    sku: { name: 'PerGB2018' }
    retentionInDays: 30
    features: { disableLocalAuth: true }
  }
}

resource insights 'Microsoft.Insights/components@2020-02-02' = {
  name: name
  location: location
  kind: 'web'
  properties: {
    Application_Type: 'web'
    WorkspaceResourceId: logs.id
    DisableLocalAuth: true
  }
}

resource appRole 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  scope: insights
  name: guid(insights.id, appId, roles.metricsPublisher)
  properties: {
    principalId: appId
    principalType: 'ServicePrincipal'
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', roles.metricsPublisher)
  }
}

resource recipients 'Microsoft.Insights/actionGroups@2023-01-01' = if (!empty(alertEmail)) {
  name: '${name}-alerts'
  location: 'global'
  properties: {
    groupShortName: name
    enabled: true
    emailReceivers: [{ name: 'operator', emailAddress: alertEmail, useCommonAlertSchema: true }]
  }
}

resource deadLetters 'Microsoft.Insights/metricAlerts@2018-03-01' = {
  name: '${name}-dead-letters'
  location: 'global'
  properties: {
    description: 'A queue holds dead letters, so some posts are not counted. Run: tattletale dead-letters --azure'
    severity: 2
    enabled: true
    scopes: [busId]
    evaluationFrequency: 'PT5M'
    windowSize: 'PT15M'
    criteria: {
      'odata.type': 'Microsoft.Azure.Monitor.SingleResourceMultipleMetricCriteria'
      allOf: [
        {
          criterionType: 'StaticThresholdCriterion'
          name: 'dead letters'
          metricNamespace: 'Microsoft.ServiceBus/namespaces'
          metricName: 'DeadletteredMessages'
          timeAggregation: 'Maximum'
          operator: 'GreaterThan'
          threshold: 0
        }
      ]
    }
    actions: empty(alertEmail) ? [] : [{ actionGroupId: recipients.id }]
  }
}

// The host logs a failed run as an error, so host.json's level lets it through. No metric tells one function from another.
resource upkeepFails 'Microsoft.Insights/scheduledQueryRules@2022-06-15' = {
  name: '${name}-upkeep-fails'
  location: location
  kind: 'LogAlert'
  properties: {
    description: 'Upkeep is failing, so deleted posts may not be erased. Run: tattletale status --azure'
    severity: 2
    enabled: true
    scopes: [insights.id]
    evaluationFrequency: 'PT15M'
    // Longer than a run may take, since a run is logged under the time at which it began.
    windowSize: 'PT2H'
    autoMitigate: true
    // A new workspace may not have the table yet.
    skipQueryValidation: true
    criteria: {
      allOf: [
        {
          query: 'requests | where name == "upkeep" and success == false'
          timeAggregation: 'Count'
          operator: 'GreaterThan'
          threshold: 0
        }
      ]
    }
    actions: { actionGroups: empty(alertEmail) ? [] : [recipients.id] }
  }
}

// It names where telemetry goes. With local authentication off, it lets nobody in.
output address string = insights.properties.ConnectionString
