import secrets

from django.db import models

from screening.models.accounts import User


def new_seed() -> int:
    return secrets.randbits(31)


def usual_reasons() -> list[str]:
    return ["Wrong population", "Wrong intervention", "Wrong comparator", "Wrong outcome", "Wrong study design"]


class Stage(models.TextChoices):
    ABSTRACT = "abstract", "Title and abstract"
    TEXT = "text", "Full text"


class Mode(models.TextChoices):
    SINGLE = "single", "One reviewer"
    DUAL = "dual", "Two blind reviewers"
    AI = "ai", "One reviewer, with the AI as the second"


class Project(models.Model):
    class Order(models.TextChoices):
        DOUBTFUL = "doubtful", "Doubtful first"
        LIKELIEST = "likeliest", "Likeliest first"

    class Stop(models.TextChoices):
        ESTIMATE = "estimate", "the estimate"
        THRESHOLD = "threshold", "a sampled threshold"
        AUDIT = "audit", "the audit"

    title = models.CharField(max_length=200)
    reasons = models.JSONField(default=usual_reasons)
    include_terms = models.JSONField(default=list)
    exclude_terms = models.JSONField(default=list)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.SINGLE)
    text_mode = models.CharField(max_length=10, choices=Mode, default=Mode.SINGLE)
    second_votes_only = models.BooleanField(default=False)  # The queue starts no record, so that the stage can end.
    archived = models.BooleanField(default=False)
    target = models.FloatField(default=0.95)
    order = models.CharField(max_length=20, choices=Order, default=Order.DOUBTFUL)
    stop = models.CharField(max_length=20, choices=Stop, default=Stop.ESTIMATE)
    hide_verdicts = models.BooleanField(default=False)
    seed = models.IntegerField(default=new_seed)
    shift = models.BigIntegerField(default=0)  # A record's id less this is its lot in every random sample.
    sample_share = models.FloatField(default=0)
    pilot_share = models.FloatField(default=0)
    ratings_read = models.IntegerField(default=2)  # People read this many of the lowest ratings: Low and Medium.
    edition = models.IntegerField(default=0)  # Grows whenever the records, their text or their embeddings change.
    # Another project's labelled sample: {"title", "scorer", "llm", "label"}.
    borrowed = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(target__gt=0, target__lte=1), name="target_is_a_share")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def criteria(self) -> "Criteria":
        return self.criteria_versions.latest("pk")

    @property
    def verdicts_hidden(self) -> bool:
        return self.hide_verdicts or self.mode == Mode.AI

    def mode_of(self, stage: str) -> str:
        return self.text_mode if stage == Stage.TEXT else self.mode


class Criteria(models.Model):
    """One version of a project's criteria. An edit adds a version, as scores name the one they were given under."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="criteria_versions")
    question = models.TextField(max_length=2_000)
    inclusion = models.TextField(max_length=20_000, blank=True)
    exclusion = models.TextField(max_length=20_000, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.question

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.question, self.inclusion, self.exclusion


class Roles(models.Model):
    """Every member is a reviewer; these come on top."""

    is_admin = models.BooleanField("project admin", default=False)
    is_lead = models.BooleanField("lead", default=False)

    class Meta:
        abstract = True

    @property
    def roles(self) -> str:
        held = {"project admin": self.is_admin, "lead": self.is_lead, "reviewer": True}
        return ", ".join(role for role, holds in held.items() if holds)


class Member(Roles):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="member_once")]

    def __str__(self) -> str:
        return str(self.user)


class Invitation(Roles):
    """A link that admits one person. Only its digest is stored, and using it deletes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    invitee = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.invitee


class Event(models.Model):
    """A change to how a project is screened, in the words shown in its history."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
