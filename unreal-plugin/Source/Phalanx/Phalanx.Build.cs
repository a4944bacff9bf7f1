using UnrealBuildTool;

public class Phalanx : ModuleRules
{
	public Phalanx(ReadOnlyTargetRules Target) : base(Target)
	{
		if (Target.Version.MajorVersion == 5 && Target.Version.MinorVersion < 6)
		{
			throw new BuildException("Phalanx needs Unreal 5.6 or later, but this is 5.{0}.", Target.Version.MinorVersion);
		}

		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;

		PublicDependencyModuleNames.AddRange(new string[] { "Core", "CoreUObject", "DeveloperSettings", "Engine", "MassEntity", "MassSpawner" });
		if (Target.Version.MajorVersion > 5 || Target.Version.MinorVersion >= 8)
		{
			PublicDependencyModuleNames.Add("MassCore");
		}

		// No public header names a type of the library, so no other module links it.
		PrivateDependencyModuleNames.AddRange(new string[] { "AIModule", "MassCommon", "MassMovement", "PhalanxLibrary", "PhysicsCore", "RHI" });
		SetupGameplayDebuggerSupport(Target);
	}
}
