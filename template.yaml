AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Everken, long-term memory for AI agents. docs/aws.md is its manual.

Parameters:
  Architecture:
    Description: What the layer was built for.
    Type: String
    AllowedValues: [x86_64, arm64]
    Default: x86_64
  AllowedOrigins:
    Description: Web origins that may call the API from a browser, separated by commas, or *.
    Type: String
    Default: ""
  AlarmEmail:
    Description: Who is told of alarms.
    Type: String
    Default: ""
  LogDays:
    Description: How long logs are kept.
    Type: Number
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]
    Default: 30
  BackupDays:
    Description: How far back the table can be restored, and so how long backups hold erased text.
    Type: Number
    MinValue: 1
    MaxValue: 35
    Default: 14
  Tracing:
    Description: Send traces to X-Ray, which lengthens cold starts.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
  Model:
    Description: A chat model's name. Without one, turns are read by rules alone.
    Type: String
    Default: ""
  ModelUrl:
    Description: The model's OpenAI-compatible endpoint.
    Type: String
    Default: ""
  ModelKeyArn:
    Description: The full ARN of a secret in Secrets Manager whose text is the model's key.
    Type: String
    AllowedPattern: (arn:[\w-]+:secretsmanager:.+)?
    Default: ""
  Cognito:
    Description: Make a Cognito user pool, in place of the three Oidc parameters.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
  PublicUrl:
    Description: Where browsers reach the API. Cognito sends people back to its /console.
    Type: String
    AllowedPattern: (https://.*[^/])?
    Default: ""
  OidcIssuer: {Type: String, Default: ""}
  OidcAudience: {Type: String, Default: ""}
  OidcClientId: {Type: String, Default: ""}
  Signup:
    Description: Give anyone who signs in an account on the free plan.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"

Rules:
  ModelHasUrl:
    RuleCondition: !Not [!Equals [!Ref Model, ""]]
    Assertions: [{Assert: !Not [!Equals [!Ref ModelUrl, ""]], AssertDescription: Model needs ModelUrl.}]

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasTracing: !Equals [!Ref Tracing, "true"]
  HasModelKey: !Not [!Equals [!Ref ModelKeyArn, ""]]
  HasPool: !Equals [!Ref Cognito, "true"]
  HasPublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]
  HasSignup: !Equals [!Ref Signup, "true"]
  HasAudience: !Not [!Equals [!Ref OidcAudience, ""]]
  HasClient: !Or [!Condition HasPool, !Not [!Equals [!Ref OidcClientId, ""]]]
  HasIssuer: !Or [!Condition HasPool, !Not [!Equals [!Ref OidcIssuer, ""]]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [!Ref Architecture]
    CodeUri: functions/
    Layers: [!Ref Layer]
    MemorySize: 1769  # One whole vCPU.
    Timeout: 29
    Tracing: !If [HasTracing, Active, PassThrough]
    LoggingConfig: {LogGroup: !Ref Logs}
    Environment:
      Variables:
        EVERKEN_TABLE: !Ref Table
        EVERKEN_RECEIPTS_TABLE: !Ref ReceiptsTable
        EVERKEN_BUCKET: !Ref Bucket
        EVERKEN_VECTOR_BUCKET: !Select [1, !Split ["/", !GetAtt VectorBucket.VectorBucketArn]]
        EVERKEN_QUEUES: !Sub >-
          {"extract": "${ExtractQueue}", "conflicts": "${ConflictsQueue}", "reconcile": "${ReconcileQueue}"}
        EVERKEN_EMBEDDER_DIR: /opt/model
        EVERKEN_ALLOWED_ORIGINS: !Ref AllowedOrigins
        EVERKEN_MODEL: !Ref Model
        EVERKEN_MODEL_URL: !Ref ModelUrl
        EVERKEN_OIDC_ISSUER: !If [HasPool, !GetAtt UserPool.ProviderURL, !Ref OidcIssuer]
        EVERKEN_OIDC_AUDIENCE: !Ref OidcAudience
        EVERKEN_OIDC_CLIENT_ID: !If [HasPool, !Ref UserPoolClient, !Ref OidcClientId]
        EVERKEN_SIGNUP: !Ref Signup
        EVERKEN_TRACING: !Ref Tracing
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        OPENBLAS_NUM_THREADS: "1"

Resources:
  Layer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      Description: The everken package, its dependencies and the embedding model.
      ContentUri: build/layer
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  # ---- Data. All of it outlives the stack. ----

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: !Ref BackupDays}

  ReceiptsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 1}

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  VectorBucket:
    Type: AWS::S3Vectors::VectorBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      EncryptionConfiguration: {SseType: AES256}

  SessionSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Description: Signs the sessions of `everken login`.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # ---- What several functions may do. ----
  # Key prefixes are those of storage/aws/keys.py. They keep memories and credentials apart.

  RecordUsage:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:GetItem, dynamodb:Query]
            Resource: !GetAtt ReceiptsTable.Arn
            Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [events#*, folded#*]}}

  ReadUsage:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource: [!GetAtt Table.Arn, !GetAtt ReceiptsTable.Arn]
            Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [usage#*, events#*]}}

  ReadDirectory:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#*, entries#*]}}

  ReadSpaces:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: [space#*, spaces#*, lookup#*, home#*, held#*, job#*, open#*]
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/*"}
          # Without it, S3 reports a missing snapshot as forbidden.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}
          - Effect: Allow
            Action: [s3vectors:QueryVectors, s3vectors:GetVectors]
            Resource: !Sub ${VectorBucket.VectorBucketArn}/index/*

  WriteSpaces:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: [space#*, spaces#*, lookup#*, home#*, held#*, job#*, open#*]
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:GetItem, dynamodb:Query]
            Resource: !GetAtt ReceiptsTable.Arn
          - {Effect: Allow, Action: [s3:PutObject, s3:DeleteObject], Resource: !Sub "${Bucket.Arn}/*"}

  RemoveCopies:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:Query, dynamodb:BatchWriteItem]
            Resource: !GetAtt Table.Arn
            Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [leftovers, lookup#*]}}
          - {Effect: Allow, Action: s3vectors:DeleteVectors, Resource: !Sub "${VectorBucket.VectorBucketArn}/index/*"}
          - {Effect: Allow, Action: s3vectors:ListIndexes, Resource: !GetAtt VectorBucket.VectorBucketArn}

  QueueWork:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: [!GetAtt ExtractQueue.Arn, !GetAtt ConflictsQueue.Arn, !GetAtt ReconcileQueue.Arn]

  ReadSessionSecret:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref SessionSecret}]

  ReadModelKey:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasModelKey
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref ModelKeyArn}]

  # ---- The gateway. ----

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      OpenApiVersion: 3.0.1  # Without it, SAM adds a second stage.
      EndpointConfiguration: {Type: REGIONAL}
      ApiKeySourceType: AUTHORIZER
      BinaryMediaTypes: ["*~1*"]  # Read as text, a body that is not UTF-8 would be altered, not refused.
      Auth:
        ApiKeyRequired: true
        DefaultAuthorizer: Caller
        Authorizers:
          Caller:
            FunctionArn: !GetAtt Authorizer.Arn
            FunctionPayloadType: REQUEST
            Identity: {ReauthorizeEvery: 0}  # A revocation holds on the next call.
      GatewayResponses:  # v1 reads `message`, and the other dialects `detail`.
        UNAUTHORIZED:
          StatusCode: 401
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "Unauthorized", "message": "Send a key.", "detail": "Send a key."}
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 404
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "NotFound", "message": "No such route. They are listed at /docs.",
              "detail": "No such route. They are listed at /docs."}
        REQUEST_TOO_LARGE:
          StatusCode: 413
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "TooLarge", "message": "The body is too large. Of the limit of 5 MB, Lambda takes 4.7 MB.",
              "detail": "The body is too large. Of the limit of 5 MB, Lambda takes 4.7 MB."}
        THROTTLED:
          StatusCode: 429
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", Retry-After: "'1'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "RateLimited", "message": "Too many calls a second.",
              "detail": "Too many calls a second."}
        QUOTA_EXCEEDED:
          StatusCode: 429
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "QuotaExceeded", "message": "The quota is used up.",
              "detail": "The quota is used up."}
        DEFAULT_4XX:
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "InvalidRequest", "message": $context.error.messageString,
              "detail": $context.error.messageString}
        DEFAULT_5XX:
          ResponseParameters:
            Headers: {Access-Control-Allow-Origin: "'*'", X-Request-ID: context.requestId}
          ResponseTemplates:
            application/json: >-
              {"error": "InternalError", "message": $context.error.messageString,
              "detail": $context.error.messageString}

  # The gateway throttles and the engine counts, so no plan has a quota here: errors and replays are
  # free, and a tenant past its quota can still erase. Rates are those of domain/plans.py.

  FreePlan:
    Type: AWS::ApiGateway::UsagePlan
    Properties:
      UsagePlanName: !Sub "${AWS::StackName}-free"
      ApiStages: [{ApiId: !Ref Api, Stage: !Ref Api.Stage}]
      Throttle: {RateLimit: 20, BurstLimit: 40}

  AwakenedPlan:
    Type: AWS::ApiGateway::UsagePlan
    Properties:
      UsagePlanName: !Sub "${AWS::StackName}-awakened"
      ApiStages: [{ApiId: !Ref Api, Stage: !Ref Api.Stage}]
      Throttle: {RateLimit: 100, BurstLimit: 200}

  UnlimitedPlan:
    Type: AWS::ApiGateway::UsagePlan
    Properties:
      UsagePlanName: !Sub "${AWS::StackName}-unlimited"
      ApiStages: [{ApiId: !Ref Api, Stage: !Ref Api.Stage}]

  RefusedPlan:
    Type: AWS::ApiGateway::UsagePlan
    Properties:
      UsagePlanName: !Sub "${AWS::StackName}-refused"
      ApiStages: [{ApiId: !Ref Api, Stage: !Ref Api.Stage}]
      Throttle: {RateLimit: 50, BurstLimit: 100}

  SharedKey:
    Type: AWS::ApiGateway::ApiKey
    Properties:
      Description: Tenants whose own key is not ready yet.
      Value: !Sub "everken${Api}shared"
      Enabled: true

  SharedKeyInPlan:
    Type: AWS::ApiGateway::UsagePlanKey
    Properties: {KeyId: !Ref SharedKey, KeyType: API_KEY, UsagePlanId: !Ref UnlimitedPlan}

  RefusedKey:
    Type: AWS::ApiGateway::ApiKey
    Properties:
      Description: Calls with no usable credential, on their way to an error.
      Value: !Sub "everken${Api}refused"
      Enabled: true

  RefusedKeyInPlan:
    Type: AWS::ApiGateway::UsagePlanKey
    Properties: {KeyId: !Ref RefusedKey, KeyType: API_KEY, UsagePlanId: !Ref RefusedPlan}

  # ---- Endpoints. Each takes any method, so that a wrong one gets the dialect's own 405. ----

  Authorizer:
    Type: AWS::Serverless::Function
    Properties:
      Handler: authorizer.handler
      Timeout: 15
      Environment: {Variables: {EVERKEN_SESSION_SECRET_ARN: !Ref SessionSecret}}
      Policies:
        - !Ref ReadDirectory
        - !Ref ReadUsage
        - !Ref ReadSessionSecret
        - Statement:
            - Effect: Allow  # When a key was last used.
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Key#*]}}
            - !If
              - HasSignup
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: [entry#Tenant#*, entries#Tenant#*, entry#Account#*, entries#Account#*]
              - !Ref AWS::NoValue

  Recall:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.recall.handler
      Policies: [!Ref ReadSpaces, !Ref RecordUsage]
      Events:
        Recall: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/recall}}
        ApiRecall: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/recall}}

  Context:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.context.handler
      Policies: [!Ref ReadSpaces, !Ref RecordUsage]
      Events:
        Context: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/context}}
        ApiContext: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/context}}

  Turns:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.turns.handler
      Environment: {Variables: {EVERKEN_MODEL_KEY_ARN: !Ref ModelKeyArn}}
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces, !If [HasModelKey, !Ref ReadModelKey, !Ref AWS::NoValue]]
      Events:
        Turns: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/turns}}
        ApiTurns: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/turns}}

  Memories:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.memories.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces, !Ref ReadUsage]
      Events:
        Memories: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/memories}}
        MemoriesBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/memories/{proxy+}"}}
        ApiMemories: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/memories}}
        ApiMemoriesBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/memories/{proxy+}"}}

  Tensions:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.tensions.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces]
      Events:
        Tensions: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/tensions}}
        TensionsBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/tensions/{proxy+}"}}
        ApiTensions: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/tensions}}
        ApiTensionsBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/tensions/{proxy+}"}}

  SelfModel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.self_model.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces]
      Events:
        SelfModel: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/self-model}}
        SelfModelBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/self-model/{proxy+}"}}
        Stats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/stats}}
        ApiSelfModel: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/self-model}}
        ApiSelfModelBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/self-model/{proxy+}"}}
        ApiStats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/stats}}

  Entities:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.entities.handler
      Policies: [!Ref ReadSpaces, !Ref RecordUsage]
      Events:
        Entities: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/entities}}
        EntitiesBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/entities/{proxy+}"}}
        ApiEntities: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/entities}}
        ApiEntitiesBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/entities/{proxy+}"}}

  Transfer:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.transfer.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces, !Ref ReadUsage]
      Events:
        Export: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/export}}
        Import: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/import}}
        ApiExport: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/export}}
        ApiImport: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/import}}

  Jobs:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.jobs.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces]
      Events:
        Jobs: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/jobs}}
        JobsBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/jobs/{proxy+}"}}
        ApiJobs: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/jobs}}
        ApiJobsBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/jobs/{proxy+}"}}

  Tenant:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.tenant.handler
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref ReadDirectory
        - !Ref ReadUsage
        - Statement:
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Tenant#*]}}
      Events:
        Users: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/users}}
        UsersBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/users/{proxy+}"}}
        Usage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/usage}}
        Settings: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/settings}}
        ApiUsers: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/users}}
        ApiUsersBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/users/{proxy+}"}}
        ApiUsage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/usage}}
        ApiSettings: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/settings}}

  Keys:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.keys.handler
      Policies:
        - !Ref ReadDirectory
        - Statement:
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Key#*, entries#Key#*]}}
      Events:
        Keys: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/keys}}
        KeysBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/v1/keys/{proxy+}"}}
        ApiKeys: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/keys}}
        ApiKeysBelow: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/v1/keys/{proxy+}"}}

  Account:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.account.handler
      Policies: [!Ref ReadDirectory]
      Events:
        Account: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /v1/account}}
        ApiAccount: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/account}}
        SignIn:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /v1/sign-in, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        ApiSignIn:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/sign-in, Auth: {Authorizer: NONE, ApiKeyRequired: false}}

  Health:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.health.handler
      Environment:
        Variables: {EVERKEN_SESSION_SECRET_ARN: !Ref SessionSecret, EVERKEN_MODEL_KEY_ARN: !Ref ModelKeyArn}
      Policies:
        - !Ref ReadSessionSecret
        - !If [HasModelKey, !Ref ReadModelKey, !Ref AWS::NoValue]
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Tenant#default]}}
      Events:
        Health:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /v1/health, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        Ready:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /v1/ready, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        ApiHealth:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/health, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        ApiReady:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /api/v1/ready, Auth: {Authorizer: NONE, ApiKeyRequired: false}}

  Verbs:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.verbs.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces, !Ref ReadUsage]
      Events:
        Verbs: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/api/{proxy+}"}}

  Tools:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.tools.handler
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces]
      Events:
        Mcp: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: /mcp}}

  Mem0:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.mem0.handler
      Environment: {Variables: {EVERKEN_MODEL_KEY_ARN: !Ref ModelKeyArn}}
      Policies: [!Ref ReadSpaces, !Ref WriteSpaces, !Ref ReadUsage, !If [HasModelKey, !Ref ReadModelKey, !Ref AWS::NoValue]]
      Events:
        Mem0: {Type: Api, Properties: {RestApiId: !Ref Api, Method: ANY, Path: "/mem0/{proxy+}"}}

  Console:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.console.handler
      Events:
        Page:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /console, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        Files:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: "/console/{proxy+}", Auth: {Authorizer: NONE, ApiKeyRequired: false}}

  Docs:
    Type: AWS::Serverless::Function
    Properties:
      Handler: endpoints.docs.handler
      Events:
        Page:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /docs, Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        Files:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: "/docs/{proxy+}", Auth: {Authorizer: NONE, ApiKeyRequired: false}}
        Document:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: ANY, Path: /openapi.json, Auth: {Authorizer: NONE, ApiKeyRequired: false}}

  # ---- Jobs. Sources are declared apart, since SAM's events would grant every queue and stream.
  # A worker's timeout is under a job's lease, and its queue's visibility is six times that. ----

  Relay:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.relay.handler
      MemorySize: 512
      Policies:
        - !Ref QueueWork
        - Statement:
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
              Resource: !GetAtt Table.StreamArn
            - {Effect: Allow, Action: dynamodb:ListStreams, Resource: "*"}  # It takes no narrower resource.
            - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt RelayDeadLetters.Arn}

  RelaySource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Relay
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 100
      FilterCriteria:  # Only these items call for work, and Lambda does not charge for dropping the rest.
        Filters:
          - Pattern: '{"dynamodb": {"Keys": {"pk": {"S": [{"prefix": "space#"}]}, "sk": {"S": ["top"]}}}}'
          - Pattern: '{"dynamodb": {"Keys": {"pk": {"S": [{"prefix": "open#"}]}}}}'
      MaximumRetryAttempts: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      DestinationConfig: {OnFailure: {Destination: !GetAtt RelayDeadLetters.Arn}}

  RelayDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  ExtractQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1740
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ExtractDeadLetters.Arn, maxReceiveCount: 10}

  ExtractDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  Extract:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.extract.handler
      Timeout: 290
      Environment: {Variables: {EVERKEN_MODEL_KEY_ARN: !Ref ModelKeyArn}}
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref ReadDirectory
        - !If [HasModelKey, !Ref ReadModelKey, !Ref AWS::NoValue]
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
              Resource: !GetAtt ExtractQueue.Arn

  ExtractSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Extract
      EventSourceArn: !GetAtt ExtractQueue.Arn
      BatchSize: 5
      ScalingConfig: {MaximumConcurrency: 20}
      FunctionResponseTypes: [ReportBatchItemFailures]

  ConflictsQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1740
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ConflictsDeadLetters.Arn, maxReceiveCount: 10}

  ConflictsDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  Conflicts:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.conflicts.handler
      Timeout: 290
      Environment: {Variables: {EVERKEN_MODEL_KEY_ARN: !Ref ModelKeyArn}}
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref ReadDirectory
        - !If [HasModelKey, !Ref ReadModelKey, !Ref AWS::NoValue]
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
              Resource: !GetAtt ConflictsQueue.Arn

  ConflictsSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Conflicts
      EventSourceArn: !GetAtt ConflictsQueue.Arn
      BatchSize: 5
      ScalingConfig: {MaximumConcurrency: 20}
      FunctionResponseTypes: [ReportBatchItemFailures]

  ReconcileQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1740
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ReconcileDeadLetters.Arn, maxReceiveCount: 10}

  ReconcileDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  Reconcile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.reconcile.handler
      Timeout: 290
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref ReadDirectory
        - !Ref RemoveCopies
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
              Resource: !GetAtt ReconcileQueue.Arn
            - Effect: Allow
              Action: dynamodb:BatchWriteItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [space#*]}}
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Key#*, entries#Key#*]}}
            - Effect: Allow
              Action: [s3vectors:CreateIndex, s3vectors:DeleteIndex, s3vectors:PutVectors]
              Resource: !Sub ${VectorBucket.VectorBucketArn}/index/*

  ReconcileSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Reconcile
      EventSourceArn: !GetAtt ReconcileQueue.Arn
      BatchSize: 100
      MaximumBatchingWindowInSeconds: 20  # Vectors are billed by the put, so they wait for company.
      ScalingConfig: {MaximumConcurrency: 20}
      FunctionResponseTypes: [ReportBatchItemFailures]

  Stats:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.stats.handler
      Timeout: 290
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref QueueWork
        - Statement:
            - Effect: Allow
              Action: dynamodb:UpdateItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [usage#*]}}
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: !GetAtt ReceiptsTable.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [events#*]}}
      EventInvokeConfig: {MaximumRetryAttempts: 0}
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  Sweep:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.sweep.handler
      Timeout: 900
      Policies:
        - !Ref ReadSpaces
        - !Ref WriteSpaces
        - !Ref ReadDirectory
        - !Ref RemoveCopies
        - !Ref QueueWork
        - Statement:
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Fact#swept, entries#Fact#]}}
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(1 day)}}

  GatewayKeys:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.gateway_keys.handler
      MemorySize: 512
      Timeout: 600
      Environment:
        Variables:
          EVERKEN_API: !Ref Api
          EVERKEN_USAGE_PLANS: !Sub >-
            {"free": "${FreePlan}", "awakened": "${AwakenedPlan}", "unlimited": "${UnlimitedPlan}"}
      Policies:
        - !Ref ReadDirectory
        - Statement:
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [entry#Fact#everken*, entries#Fact#]}}
            - Effect: Allow
              Action: [apigateway:GET, apigateway:POST]
              Resource: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}::/apikeys
            - Effect: Allow
              Action: apigateway:DELETE
              Resource: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}::/apikeys/*
            - Effect: Allow
              Action: apigateway:POST
              Resource:
                - !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}::/usageplans/${FreePlan}/keys
                - !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}::/usageplans/${AwakenedPlan}/keys
                - !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}::/usageplans/${UnlimitedPlan}/keys
      EventInvokeConfig: {MaximumRetryAttempts: 0}
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(15 minutes)}}

  # ---- Signing in with Cognito. ----

  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: HasPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UsernameAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}
      AutoVerifiedAttributes: [email]
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: !If [HasSignup, false, true]}
      Policies: {PasswordPolicy: {MinimumLength: 12}}

  UserPoolDomain:
    Type: AWS::Cognito::UserPoolDomain
    Condition: HasPool
    Properties:
      UserPoolId: !Ref UserPool
      Domain: !Select [2, !Split ["/", !Ref AWS::StackId]]

  UserPoolClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: HasPool
    Properties:
      UserPoolId: !Ref UserPool
      SupportedIdentityProviders: [COGNITO]
      PreventUserExistenceErrors: ENABLED
      AllowedOAuthFlowsUserPoolClient: !If [HasPublicUrl, true, false]
      AllowedOAuthFlows: !If [HasPublicUrl, [code], !Ref AWS::NoValue]
      AllowedOAuthScopes: !If [HasPublicUrl, [openid, email, profile], !Ref AWS::NoValue]
      CallbackURLs: !If [HasPublicUrl, [!Sub "${PublicUrl}/console"], !Ref AWS::NoValue]

  # ---- Watching it. ----

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: {RetentionInDays: !Ref LogDays}

  Alarms:
    Type: AWS::SNS::Topic

  AlarmEmails:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  ServerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: More than five calls failed with a 5xx in five minutes.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  LatencyAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: One call in twenty has taken over five seconds, for a quarter of an hour.
      Namespace: AWS/ApiGateway
      MetricName: Latency
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      ExtendedStatistic: p95
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 5000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailedJobsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job used up its attempts. See `everken jobs list`.
      Namespace: Everken
      MetricName: JobsFailed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  BacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job is ten minutes overdue, or the stats function no longer finishes.
      Namespace: Everken
      MetricName: OverdueSeconds
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]

  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function failed as a whole. The log says where.
      Namespace: Everken
      MetricName: FunctionFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A dead-letter queue holds a message.
      Metrics:
        - {Id: total, Expression: SUM(METRICS())}
        - Id: relay
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 300
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{Name: QueueName, Value: !GetAtt RelayDeadLetters.QueueName}]
        - Id: extract
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 300
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{Name: QueueName, Value: !GetAtt ExtractDeadLetters.QueueName}]
        - Id: conflicts
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 300
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{Name: QueueName, Value: !GetAtt ConflictsDeadLetters.QueueName}]
        - Id: reconcile
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 300
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{Name: QueueName, Value: !GetAtt ReconcileDeadLetters.QueueName}]
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {
            "title": "Calls", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiName", "${AWS::StackName}"],
              ["AWS/ApiGateway", "4XXError", "ApiName", "${AWS::StackName}"],
              ["AWS/ApiGateway", "5XXError", "ApiName", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {
            "title": "Latency", "region": "${AWS::Region}", "stat": "p50", "metrics": [
              ["AWS/ApiGateway", "Latency", "ApiName", "${AWS::StackName}"],
              ["AWS/ApiGateway", "Latency", "ApiName", "${AWS::StackName}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 12, "properties": {
            "title": "Jobs", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Everken", "JobsDone", "service", "${AWS::StackName}"],
              ["Everken", "JobsFailed", "service", "${AWS::StackName}"],
              ["Everken", "JobsRequeued", "service", "${AWS::StackName}"],
              ["Everken", "SpacesReconciled", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {
            "title": "Oldest message", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ExtractQueue.QueueName}"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ConflictsQueue.QueueName}"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ReconcileQueue.QueueName}"]]}},
          {"type": "metric", "width": 12, "properties": {
            "title": "Table", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/DynamoDB", "ConsumedReadCapacityUnits", "TableName", "${Table}"],
              ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "TableName", "${Table}"],
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${Table}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${Table}"]]}},
          {"type": "log", "width": 12, "properties": {
            "title": "Routes", "region": "${AWS::Region}", "view": "table",
            "query": "SOURCE '${Logs}' | filter ispresent(route) | stats count(), pct(milliseconds, 95) by route"}}
        ]}

# `--stack` reads each output that is named like a setting.
Outputs:
  Url:
    Value: !If
      - HasPublicUrl
      - !Ref PublicUrl
      - !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/${Api.Stage}
  Table: {Value: !Ref Table}
  ReceiptsTable: {Value: !Ref ReceiptsTable}
  Bucket: {Value: !Ref Bucket}
  VectorBucket: {Value: !Select [1, !Split ["/", !GetAtt VectorBucket.VectorBucketArn]]}
  SessionSecretArn: {Value: !Ref SessionSecret}
  OidcIssuer: {Condition: HasIssuer, Value: !If [HasPool, !GetAtt UserPool.ProviderURL, !Ref OidcIssuer]}
  OidcAudience: {Condition: HasAudience, Value: !Ref OidcAudience}
  OidcClientId: {Condition: HasClient, Value: !If [HasPool, !Ref UserPoolClient, !Ref OidcClientId]}
  UserPool: {Condition: HasPool, Value: !Ref UserPool}
  PublicUrl: {Condition: HasPublicUrl, Value: !Ref PublicUrl}
  Logs: {Value: !Ref Logs}
  Alarms: {Value: !Ref Alarms}
  Dashboard: {Value: !Ref Dashboard}
