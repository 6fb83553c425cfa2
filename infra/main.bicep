metadata description = 'Tattletale: the function app, its bus and stores, and the roles that join them.'

@description('Starts the name of every resource: lower-case letters and digits, a letter first.')
@minLength(3)
@maxLength(11)
param name string = 'tattletale'

@description('A region that offers Flex Consumption.')
param location string = resourceGroup().location

@description('The object id of a user, group or service principal that will run the command line with --azure.')
param operatorId string = ''

@description('Whether the storage account takes its keys, which the Table connector of Power BI and Excel needs.')
param allowStorageKeys bool = false

@description('Who is told of dead letters and of upkeep that fails. Without it, the alerts show only in the portal.')
param alertEmail string = ''

@description('Standard allows 1,000 operations a second. Premium needs a new namespace, so drain the queues first.')
@allowed(['Standard', 'Premium'])
param busTier string = 'Standard'

@description('Messaging units, for the Premium tier.')
@allowed([1, 2, 4, 8, 16])
param busCapacity int = 1

@description('0 is serverless. Otherwise the autoscale ceiling in RU/s, in thousands: 1000, 2000 and so on.')
@minValue(0)
param cosmosThroughput int = 0

@description('Instances kept running for the entities. With 0, an idle pipeline costs less and is slower to wake.')
@minValue(0)
@maxValue(16)
param readyEntityInstances int = 1

// More instances of `store` would only be throttled, and billed while they wait. Serverless gives 5,000 RU/s.
// At 25, the eight stages and the entities can all be at their ceiling within a region's quota of 250 cores.
@description('The most instances that any one function may scale to. By default, one for each 1,250 RU/s of Cosmos DB.')
@minValue(1)
@maxValue(1000)
param maximumInstances int = max(1, readyEntityInstances, min(25, (cosmosThroughput == 0 ? 5000 : cosmosThroughput) / 1250))

@description('Whether posts also go to a topic with a subscription for each mood.')
param routeByMood bool = false

@description('The endpoint of an Azure AI Language resource, if the settings choose it for sentiment.')
param languageEndpoint string = ''

@description('Its key, which is kept in a key vault.')
@secure()
param languageKey string = ''

@description('An Azure Maps key, if the settings choose it for places. It is kept in a key vault.')
@secure()
param mapsKey string = ''

@description('Set by npm run deploy: the parameters that it gives again next time. A key named here stays in use.')
param remembered array = []

var usesLanguageKey = !empty(languageKey) || contains(remembered, 'languageKey')
var usesMapsKey = !empty(mapsKey) || contains(remembered, 'mapsKey')

var unique = uniqueString(resourceGroup().id, name)

// Made before the app, so that the app has its roles when it first starts.
resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: '${name}-app'
  location: location
}

module storage 'storage.bicep' = {
  name: '${name}-storage'
  params: {
    name: '${name}${unique}'
    location: location
    appId: identity.properties.principalId
    operatorId: operatorId
    allowKeys: allowStorageKeys
  }
}

module bus 'bus.bicep' = {
  name: '${name}-bus'
  params: {
    // A namespace cannot change its tier.
    name: '${name}-${toLower(busTier)}-${unique}'
    location: location
    tier: busTier
    capacity: busCapacity
    routeByMood: routeByMood
    appId: identity.properties.principalId
    operatorId: operatorId
  }
}

module cosmos 'cosmos.bicep' = {
  name: '${name}-cosmos'
  params: {
    name: '${name}-${unique}'
    location: location
    throughput: cosmosThroughput
    appId: identity.properties.principalId
    operatorId: operatorId
  }
}

module monitor 'monitor.bicep' = {
  name: '${name}-monitor'
  params: {
    name: name
    location: location
    busId: bus.outputs.id
    alertEmail: alertEmail
    appId: identity.properties.principalId
  }
}

var vaultName = '${name}${unique}'

module vault 'vault.bicep' = if (usesLanguageKey || usesMapsKey) {
  name: '${name}-vault'
  params: {
    name: vaultName
    location: location
    languageKey: languageKey
    mapsKey: mapsKey
    appId: identity.properties.principalId
  }
}

var languageSettings = {
  TATTLETALE_LANGUAGE_ENDPOINT: languageEndpoint
  TATTLETALE_LANGUAGE_KEY: '@Microsoft.KeyVault(VaultName=${vaultName};SecretName=language-key)'
}
var mapsSettings = {
  TATTLETALE_MAPS_KEY: '@Microsoft.KeyVault(VaultName=${vaultName};SecretName=maps-key)'
}

module app 'app.bicep' = {
  name: '${name}-app'
  dependsOn: [vault]
  params: {
    name: '${name}-${unique}'
    location: location
    identityId: identity.id
    packageContainer: storage.outputs.packageContainer
    maximumInstances: maximumInstances
    readyEntityInstances: readyEntityInstances
    settings: {
      AzureWebJobsStorage__blobServiceUri: storage.outputs.blobEndpoint
      AzureWebJobsStorage__queueServiceUri: storage.outputs.queueEndpoint
      AzureWebJobsStorage__tableServiceUri: storage.outputs.tableEndpoint
      AzureWebJobsStorage__credential: 'managedidentity'
      AzureWebJobsStorage__clientId: identity.properties.clientId
      APPLICATIONINSIGHTS_CONNECTION_STRING: monitor.outputs.address
      APPLICATIONINSIGHTS_AUTHENTICATION_STRING: 'ClientId=${identity.properties.clientId};Authorization=AAD'
      TATTLETALE_BUS__fullyQualifiedNamespace: bus.outputs.host
      TATTLETALE_BUS__credential: 'managedidentity'
      TATTLETALE_BUS__clientId: identity.properties.clientId
      TATTLETALE_BLOB_ENDPOINT: storage.outputs.blobEndpoint
      TATTLETALE_TABLE_ENDPOINT: storage.outputs.tableEndpoint
      TATTLETALE_QUEUE_ENDPOINT: storage.outputs.queueEndpoint
      TATTLETALE_COSMOS_ENDPOINT: cosmos.outputs.endpoint
      TATTLETALE_IDENTITY: identity.properties.clientId
      TATTLETALE_ROUTE_BY_MOOD: string(routeByMood)
    }
    serviceSettings: union(usesLanguageKey ? languageSettings : {}, usesMapsKey ? mapsSettings : {})
  }
}

output groupId string = resourceGroup().id
output appName string = app.outputs.name
output dashboard string = 'https://${app.outputs.host}/dashboard/'
output busNamespace string = bus.outputs.host
output blobEndpoint string = storage.outputs.blobEndpoint
output tableEndpoint string = storage.outputs.tableEndpoint
output queueEndpoint string = storage.outputs.queueEndpoint
output cosmosEndpoint string = cosmos.outputs.endpoint
output routeByMood bool = routeByMood
