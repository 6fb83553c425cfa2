param name string
param location string
@secure()
param languageKey string
@secure()
param mapsKey string
param appId string

var roles = loadJsonContent('roles.json')

// Every earlier API version retires on 2027-02-27. Older Bicep releases have no types for this one (BCP081).
#disable-next-line BCP081
resource vault 'Microsoft.KeyVault/vaults@2026-02-01' = {
  name: name
  location: location
  properties: {
    tenantId: tenant().tenantId
    sku: { family: 'A', name: 'standard' }
    enableRbacAuthorization: true
    softDeleteRetentionInDays: 7
  }
}

#disable-next-line BCP081
resource language 'Microsoft.KeyVault/vaults/secrets@2026-02-01' = if (!empty(languageKey)) {
  parent: vault
  name: 'language-key'
  properties: { value: languageKey }
}

#disable-next-line BCP081
resource maps 'Microsoft.KeyVault/vaults/secrets@2026-02-01' = if (!empty(mapsKey)) {
  parent: vault
  name: 'maps-key'
  properties: { value: mapsKey }
}

resource appRole 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  scope: vault
  name: guid(vault.id, appId, roles.vaultSecretsUser)
  properties: {
    principalId: appId
    principalType: 'ServicePrincipal'
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', roles.vaultSecretsUser)
  }
}
