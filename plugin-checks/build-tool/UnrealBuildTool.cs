// As much of UnrealBuildTool's API as the plugin's Build.cs files use, and a program that runs them.
using System;
using System.Collections.Generic;

namespace UnrealBuildTool
{
	public struct UnrealTargetPlatform
	{
		public static readonly UnrealTargetPlatform Win64 = Parse("Win64"), Linux = Parse("Linux"), LinuxArm64 = Parse("LinuxArm64"), Mac = Parse("Mac");
		public static readonly UnrealTargetPlatform Android = Parse("Android"), IOS = Parse("IOS");

		private string Name;

		public static UnrealTargetPlatform Parse(string Name) { return new UnrealTargetPlatform { Name = Name }; }
		public static bool operator ==(UnrealTargetPlatform A, UnrealTargetPlatform B) { return A.Name == B.Name; }
		public static bool operator !=(UnrealTargetPlatform A, UnrealTargetPlatform B) { return A.Name != B.Name; }
		public override bool Equals(object Other) { return Other is UnrealTargetPlatform && this == (UnrealTargetPlatform)Other; }
		public override int GetHashCode() { return Name.GetHashCode(); }
		public override string ToString() { return Name; }
	}

	public class ReadOnlyBuildVersion
	{
		public int MajorVersion { get; internal set; }
		public int MinorVersion { get; internal set; }
	}

	public class ReadOnlyTargetRules
	{
		public UnrealTargetPlatform Platform { get; internal set; }
		public ReadOnlyBuildVersion Version { get; internal set; }
		internal bool bIsShipping;
	}

	public class BuildException : Exception
	{
		public BuildException(string Format, params object[] Arguments) : base(string.Format(Format, Arguments)) { }
	}

	public class ModuleRules
	{
		public enum ModuleType { CPlusPlus, External }
		public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

		public ModuleRules(ReadOnlyTargetRules Target) { }

		public string ModuleDirectory { get { return Program.LibraryFolder; } }
		public ModuleType Type = ModuleType.CPlusPlus;
		public PCHUsageMode PCHUsage = PCHUsageMode.Default;
		public List<string> PublicDependencyModuleNames = new List<string>();
		public List<string> PrivateDependencyModuleNames = new List<string>();
		public List<string> PublicSystemIncludePaths = new List<string>();
		public List<string> PublicAdditionalLibraries = new List<string>();
		public List<string> PublicSystemLibraries = new List<string>();
		public List<string> ExternalDependencies = new List<string>();
		public List<string> PublicDefinitions = new List<string>();

		public void SetupGameplayDebuggerSupport(ReadOnlyTargetRules Target)
		{
			PublicDefinitions.Add("WITH_GAMEPLAY_DEBUGGER=" + (Target.bIsShipping ? 0 : 1));
			if (!Target.bIsShipping)
			{
				PrivateDependencyModuleNames.Add("GameplayDebugger");
			}
		}
	}

	/// <summary>Takes a platform, a minor version, a configuration and the library module's folder. Prints one "key value" a line.</summary>
	public static class Program
	{
		internal static string LibraryFolder;

		public static void Main(string[] Arguments)
		{
			var Version = new ReadOnlyBuildVersion { MajorVersion = 5, MinorVersion = int.Parse(Arguments[1]) };
			var Target = new ReadOnlyTargetRules { Platform = UnrealTargetPlatform.Parse(Arguments[0]), Version = Version, bIsShipping = Arguments[2] == "Shipping" };
			LibraryFolder = Arguments[3];
			try
			{
				ModuleRules Plugin = new Phalanx(Target), Library = new PhalanxLibrary(Target);
				Print("public", Plugin.PublicDependencyModuleNames);
				Print("private", Plugin.PrivateDependencyModuleNames);
				Print("definition", Plugin.PublicDefinitions);
				Print("type", new List<string> { Library.Type.ToString() });
				Print("include", Library.PublicSystemIncludePaths);
				Print("library", Library.PublicAdditionalLibraries);
				Print("system", Library.PublicSystemLibraries);
			}
			catch (BuildException Refusal)
			{
				Print("refusal", new List<string> { Refusal.Message });
			}
		}

		private static void Print(string Key, List<string> Values)
		{
			Values.ForEach(Value => Console.WriteLine(Key + " " + Value));
		}
	}
}
