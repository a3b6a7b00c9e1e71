import subprocess

from playwright.sync_api import expect

from tests.browser.audit import faults
from tests.browser.steps import PASSWORD, create_project, press, sign_up
from tests.screening.accounts.identity_provider import CLIENT_ID, CLIENT_SECRET, Provider
from tests.site import NO_EMBEDDINGS, Site


def test_a_newcomer_joins_through_the_provider_and_an_admin_gets_back_in(open_page, tmp_path):
    with Provider() as provider:
        oidc = {"ISSUER": provider.issuer, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET, "NAME": "Campus"}
        settings = {f"RECALLIBRATE_OIDC_{name}": value for name, value in oidc.items()}
        with Site("serve", "--data", tmp_path, **settings, **NO_EMBEDDINGS) as site:
            lead, ada, admin = open_page(), open_page(), open_page()
            lead.goto(site.link)
            assert not faults(lead)
            sign_up(lead, site.link, "Lead")
            create_project(lead)
            expect(lead.get_by_role("heading", name="Import")).to_be_visible()
            for path in ("/password/", "/join/expired/", "/projects/1/team/"):
                lead.goto(site.url + path)
                assert not faults(lead), path
            lead.locator("[name=invitee]").fill("Ada")
            press(lead, "Make invitation link")

            ada.goto(lead.locator("#link").input_value())
            assert not faults(ada)
            press(ada, "Sign in with Campus")
            expect(ada.get_by_role("heading", name="Check your details")).to_be_visible()
            assert not faults(ada)
            press(ada, "Create account and join")
            expect(ada.get_by_role("navigation", name="Project")).to_be_visible()

            command = [*site.command[:3], "admin", "LEAD@example.org", "--data", tmp_path]
            admin.goto(subprocess.check_output(command, env=site.environment, text=True).strip())
            assert not faults(admin)
            admin.get_by_label("New password", exact=True).fill(PASSWORD + "3")
            admin.get_by_label("New password again").fill(PASSWORD + "3")
            press(admin, "Set password")
            provider.claims = {"sub": "18", "name": "Lead", "email": "lead@campus.example"}
            admin.locator(".menu summary").click()
            press(admin, "Switch to single sign-on")
            expect(admin.get_by_role("heading", name="Sign in with Campus from now on?")).to_be_visible()
            assert not faults(admin)
            admin.locator(".menu summary").click()
            press(admin, "People")
            admin.on("dialog", lambda dialog: dialog.accept())
            press(admin, "Deactivate Ada")
            expect(admin.get_by_text("Deactivated")).to_be_visible()
            ada.reload()
            expect(ada.get_by_role("heading", name="Sign in")).to_be_visible()
