// The bodies of Core and CoreUObject.
#include <chrono>
#include <cstdio>
#include <cwctype>
#include <mutex>

#include "Async/ParallelFor.h"
#include "Misc/AutomationTest.h"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "StandIn.h"
#include "Stats/Stats.h"
#include "Tasks/Task.h"

static const std::thread::id GameThread = std::this_thread::get_id();

/** For what any thread may record. */
static std::mutex RecordsLock;

bool IsInGameThread()
{
	return std::this_thread::get_id() == GameThread;
}

std::vector<StandIn::FClassEntry>& StandIn::Classes()
{
	static std::vector<FClassEntry> Entries;
	return Entries;
}

std::vector<FString>& StandIn::Complaints()
{
	static std::vector<FString> Lines;
	return Lines;
}

void StandInAbort(const char* Condition, const char* File, int Line)
{
	std::fprintf(stderr, "%s:%d: expected %s\n", File, Line, Condition);
	for (const FString& Complaint : StandIn::Complaints())
	{
		std::fprintf(stderr, "  log: %ls\n", *Complaint);
	}
	std::abort();
}

void StandInLog(ELogVerbosity Verbosity, const FString& Line)
{
	if (Verbosity != ELogVerbosity::Log)
	{
		const std::lock_guard Lock(RecordsLock);
		StandIn::Complaints().push_back(Line);
	}
}

FString FString::StandInFormat(const TCHAR* Format, ...) // NOLINT(cert-dcl50-cpp): it passes them on to vswprintf.
{
	// In the engine, %s takes a wide string.
	std::wstring Pattern = Format;
	for (size_t At = Pattern.find(L"%s"); At != std::wstring::npos; At = Pattern.find(L"%s", At))
	{
		Pattern.insert(At + 1, L"l");
	}
	TCHAR Line[2048] = {};
	va_list Args;
	va_start(Args, Format);
	std::vswprintf(Line, std::size(Line), Pattern.c_str(), Args);
	va_end(Args);
	return Line;
}

FString FString::ToLower() const
{
	FString Lower = *this;
	std::transform(Data.begin(), Data.end(), Lower.Data.begin(), std::towlower);
	return Lower;
}

double FPlatformTime::Seconds()
{
	return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void ParallelFor(int32 Num, TFunctionRef<void(int32)> Body)
{
	if (Num < 2)
	{
		return Num == 1 ? Body(0) : void();
	}
	++StandIn::ParallelForCalls;
	const auto EveryOther = [Num, Body](int32 First)
	{
		for (int32 Index = First; Index < Num; Index += 2)
		{
			Body(Index);
		}
	};
	std::thread Worker(EveryOther, 0);
	EveryOther(1);
	Worker.join();
}

struct UE::Tasks::FStandInWork
{
	void Start()
	{
		Thread = std::thread([this] { Body(); bCompleted = true; });
	}

	TFunction<void()> Body;
	std::thread Thread;
	std::atomic<bool> bCompleted = false;

	/** The engine would let a forgotten task run on, into whatever has been freed. */
	~FStandInWork() { check(bCompleted && !Thread.joinable()); }
};

UE::Tasks::FTask UE::Tasks::Launch(const TCHAR* DebugName, TFunction<void()> TaskBody)
{
	++StandIn::TasksLaunched;
	FTask Task{std::make_shared<FStandInWork>()};
	Task.StandInWork->Body = std::move(TaskBody);
	if (StandIn::Tasks == StandIn::ETasks::AtOnce)
	{
		Task.StandInWork->Start();
	}
	return Task;
}

bool UE::Tasks::FTask::IsCompleted() const
{
	return StandInWork == nullptr || StandInWork->bCompleted;
}

bool UE::Tasks::FTask::Wait() const
{
	++StandIn::TasksWaitedFor;
	if (!IsCompleted() && !StandInWork->Thread.joinable())
	{
		StandInWork->Start();
	}
	if (StandInWork && StandInWork->Thread.joinable())
	{
		StandInWork->Thread.join();
	}
	return true;
}

#if STATS
void StandInStat(const TCHAR* Name, int64 Value)
{
	const std::lock_guard Lock(RecordsLock);
	StandIn::Stats[Name] = Value < 0 ? StandIn::Stats[Name] + 1 : Value;
}
#endif

#if CPUPROFILERTRACE_ENABLED
static thread_local std::vector<std::string> OpenScopes;

void FCpuProfilerTrace::OutputBeginDynamicEvent(const char* Name, const char* File, uint32 Line)
{
	OpenScopes.push_back(OpenScopes.empty() ? Name : OpenScopes.back() + "/" + Name);
}

void FCpuProfilerTrace::OutputEndEvent()
{
	check(!OpenScopes.empty());
	const std::lock_guard Lock(RecordsLock);
	StandIn::TracedScopes.insert(OpenScopes.back());
	OpenScopes.pop_back();
}
#endif

std::map<std::string, FAutomationTestBase*>& FAutomationTestBase::StandInTests()
{
	static std::map<std::string, FAutomationTestBase*> Tests;
	return Tests;
}

bool FAutomationTestBase::TestTrue(const TCHAR* What, bool Value)
{
	StandInLog(Value ? ELogVerbosity::Log : ELogVerbosity::Error, What);
	return Value;
}

std::vector<std::unique_ptr<UObject>>& UObject::StandInAll()
{
	static std::vector<std::unique_ptr<UObject>> Objects;
	return Objects;
}

void UObject::StandInAdopt(UObject* Object, UObject* Outer)
{
	check(IsInGameThread());
	Object->StandInOuter = Outer;
	Object->StandInName = FString::Printf(TEXT("Object_%zu"), StandInAll().size());
	StandInAll().emplace_back(Object);
}
